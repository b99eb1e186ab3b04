/** An expression of GitHub Actions. */
const value = (expression: string): string => `\${{ ${expression} }}`;

export function githubWorkflow(defaultBranch: string): string {
  return `name: Specyard
on:
  pull_request:
  push:
    branches: [${JSON.stringify(defaultBranch)}]
permissions:
  contents: read
concurrency: specyard-${value("github.ref")}
jobs:
  specyard:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci
      - if: github.event_name == 'pull_request'
        run: npx --no specyard check --base "origin/$GITHUB_BASE_REF"
        env:
          SPECYARD_URL: ${value("vars.SPECYARD_URL")}
          SPECYARD_TOKEN: ${value("secrets.SPECYARD_READ_TOKEN")}
      - if: github.event_name == 'push'
        run: npx --no specyard sync --default-branch "$GITHUB_REF_NAME"
        env:
          SPECYARD_URL: ${value("vars.SPECYARD_URL")}
          SPECYARD_TOKEN: ${value("secrets.SPECYARD_CI_TOKEN")}
`;
}

export const GITLAB_JOBS = `specyard-check:
  image: node:22
  variables:
    GIT_DEPTH: 0
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - npm ci
    - git fetch origin "$CI_MERGE_REQUEST_TARGET_BRANCH_NAME"
    - SPECYARD_TOKEN="$SPECYARD_READ_TOKEN" npx --no specyard check --base FETCH_HEAD
specyard-sync:
  image: node:22
  variables:
    GIT_DEPTH: 0
  resource_group: specyard
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - npm ci
    - SPECYARD_TOKEN="$SPECYARD_CI_TOKEN" npx --no specyard sync --default-branch "$CI_DEFAULT_BRANCH"
`;
