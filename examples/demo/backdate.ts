import type { Database } from "../../src/db/database.js";

/** No tool can date a ticket in the past, and the burn-up chart and an overdue merge need some days. */
export function backdate(database: Database): Promise<void> {
  return database.run(`
    update tickets set created_at = now() - make_interval(days => case when ticket_number % 5 = 0 then 5 else 9 end);
    update tickets set submitted_at = now() - interval '2 days' where stage = 'merging' and key = 'alerts';
    update tickets set completed_at = greatest(created_at, now() - make_interval(days => age))
    from (
      select id, (7 * (1 - percent_rank() over (partition by specification_id order by completed_at)))::int as age
      from tickets where completed_at is not null
    ) as done where done.id = tickets.id`);
}
