import { FileCode } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { apiUrl } from "../api/project.js";
import { useMay } from "../api/session.js";
import type { FileInfo } from "../api/types.js";
import { Empty, Loaded } from "../ui/loaded.js";
import { Badge } from "../ui/marks.js";
import { Page, Section } from "../ui/page.js";
import { ShortList } from "../ui/short-list.js";
import { Ago } from "../ui/time.js";
import { fileSize } from "../words.js";
import { DropZone } from "./drop-zone.js";
import { History } from "./history.js";
import { useFiles } from "./queries.js";

function File({ file: { path, guarded, size, revision, updatedAt } }: { file: FileInfo }): ReactNode {
  const text = apiUrl(`workspace/files/${path.split("/").map(encodeURIComponent).join("/")}`);
  return (
    <li className="row">
      <FileCode className="neutral" />
      <a className="plain truncate" href={text} target="_blank" rel="noreferrer">
        {path}
      </a>
      {guarded && <Badge tone="accent">guarded</Badge>}
      <small className="actions">
        <span className="wide-only">
          {fileSize(size)} · revision {revision} ·
        </span>
        <Ago at={updatedAt} />
      </small>
    </li>
  );
}

export default function WorkspacePage(): ReactNode {
  const files = useFiles();
  const compare = (
    <Link className="button" href="/workspace/compare">
      Compare revisions
    </Link>
  );
  return (
    <Page title="Workspace" actions={compare}>
      <div className="content">
        {useMay("write") && <DropZone />}
        <Section title="Documents" count={files.data?.length}>
          <Loaded query={files}>
            {(all) =>
              all.length === 0 ? (
                <Empty>No documents yet. With your API's description here, a ticket that breaks it stays open.</Empty>
              ) : (
                <ShortList first={12}>
                  {all.map((file) => (
                    <File key={file.path} file={file} />
                  ))}
                </ShortList>
              )
            }
          </Loaded>
        </Section>
        <History />
      </div>
    </Page>
  );
}
