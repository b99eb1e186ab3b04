import type { onRequestHookHandler } from "fastify";
import helmet from "helmet";

const SELF = ["'self'"];
const NONE = ["'none'"];

// Built once. Fastify's own plugin for helmet does so on every request.
const setHeaders = helmet({
  contentSecurityPolicy: {
    useDefaults: false,
    directives: {
      defaultSrc: NONE,
      baseUri: NONE,
      frameAncestors: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      connectSrc: SELF,
      formAction: SELF,
      imgSrc: [...SELF, "data:"],
    },
  },
  // Under `no-referrer`, a browser may hide the Origin that a cookie's writes must show.
  referrerPolicy: { policy: "same-origin" },
});

export const securityHeaders: onRequestHookHandler = (request, reply, done) =>
  setHeaders(request.raw, reply.raw, () => done());
