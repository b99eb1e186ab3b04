#!/usr/bin/env node
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createSpecdiffServer } from "./index.js";

await createSpecdiffServer().connect(new StdioServerTransport());
