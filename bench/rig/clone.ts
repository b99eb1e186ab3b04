import pg from "pg";

/** The tables that hold a plan, each with the condition for its rows. */
const IN_PLAN = "ticket_id in (select id from tickets where specification_id = $1)";
const TABLES = {
  specifications: "id = $1",
  epics: "specification_id = $1",
  dependencies: "specification_id = $1",
  ticket_paths: IN_PLAN,
  ticket_texts: IN_PLAN,
  tickets: "specification_id = $1",
};
const IDS = ["id", "specification_id", "epic_id", "ticket_id"];

/** The indexes that no constraint needs, oldest first. Building one anew is many times faster than filling it. */
const INDEXES = `select indexrelid::regclass::text as name, pg_get_indexdef(indexrelid) as definition from pg_index
  where indrelid::regclass::text = any($1) and not indisunique order by indexrelid`;
const COLUMNS = `select quote_ident(attname) as name from pg_attribute
  where attrelid = $1::regclass and attnum > 0 and not attisdropped and attgenerated = ''`;

/**
 * Copies the newest specification of a database's one project in SQL, as a superuser, since planning a million tickets
 * through the tools takes a quarter of an hour. Copy n of a row has its id followed by `_n`.
 */
export async function cloneSpecification(url: string, specificationId: string, copies: number): Promise<void> {
  const client = new pg.Client(url);
  await client.connect();
  try {
    await client.query("set session_replication_role = replica; set maintenance_work_mem = '512MB'; set jit = off");
    const { rows: indexes } = await client.query(INDEXES, [Object.keys(TABLES)]);
    for (const { name } of indexes) await client.query(`drop index ${name}`);
    await client.query("analyze");
    for (const [table, where] of Object.entries(TABLES)) {
      const columns: string[] = (await client.query(COLUMNS, [table])).rows.map(({ name }) => name);
      await client.query(
        `insert into ${table} (${columns}) select ${columns.map(copyOf)}
        from generate_series(1, ${copies}) as copy, (select * from ${table} where ${where} offset 0) original`,
        [specificationId],
      );
    }
    await client.query("update projects set last_ticket_number = (select max(ticket_number) from tickets)");
    for (const { definition } of indexes) await client.query(definition);
    await client.query("analyze; checkpoint");
  } finally {
    await client.end();
  }
}

function copyOf(column: string): string {
  const suffixed = `${column} || '_' || copy`;
  if (column === "ticket_number") return "ticket_number + copy * (select last_ticket_number from projects)";
  if (column !== "depends_on_id") return IDS.includes(column) ? suffixed : column;
  // A dependency on another specification stays as it is.
  return `case when depends_on_id in (select id from tickets where specification_id = $1) then ${suffixed} else ${column} end`;
}
