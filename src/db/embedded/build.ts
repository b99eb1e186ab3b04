// `npm run build:database`
import { buildEmptyDatabase } from "./empty-database.js";

await buildEmptyDatabase();
