-- Every tenant transaction runs as this role, which owns nothing and so cannot bypass the row policies.
-- Roles belong to the cluster: another database may have made it, or be making it at this moment.
DO $$
BEGIN
  IF NOT EXISTS (SELECT FROM pg_roles WHERE rolname = 'specyard_tenant') THEN
    CREATE ROLE specyard_tenant NOLOGIN;
  END IF;
EXCEPTION WHEN duplicate_object OR unique_violation THEN NULL;
END $$;
--> statement-breakpoint
-- From Postgres 16, being a member of a role and being allowed to take it on are two things.
DO $$
BEGIN
  IF NOT pg_has_role('specyard_tenant',
      CASE WHEN current_setting('server_version_num')::int >= 160000 THEN 'SET' ELSE 'MEMBER' END) THEN
    GRANT specyard_tenant TO CURRENT_USER;
  END IF;
EXCEPTION WHEN unique_violation THEN NULL;
END $$;
--> statement-breakpoint
GRANT USAGE ON SCHEMA public TO specyard_tenant;
--> statement-breakpoint
GRANT SELECT, UPDATE ON projects TO specyard_tenant;
--> statement-breakpoint
GRANT SELECT, INSERT ON events TO specyard_tenant;
--> statement-breakpoint
GRANT SELECT, INSERT, UPDATE, DELETE ON
  tokens, sign_ins, idempotency_keys, specifications, epics, blueprints, justifications, feedback, tickets,
  dependencies, ticket_paths, ticket_texts, work_sessions, contents, revisions, file_versions, guarded_documents,
  proposals, proposed_files
TO specyard_tenant;
--> statement-breakpoint
-- Row policies keep the planner off a GIN index, so this runs as the owner and applies the tenant filter itself.
-- Each row also holds its project's id as a term, which lets the index skip other projects' matches.
CREATE FUNCTION matching_tickets(query tsquery) RETURNS TABLE (ticket_id text, rank real)
LANGUAGE sql STABLE SECURITY DEFINER ROWS 20 SET search_path = pg_catalog, pg_temp AS $$
  SELECT t.ticket_id, ts_rank(t.terms, query)
  FROM public.ticket_texts t
  WHERE numnode(query) > 0
    AND t.terms @@ (query && quote_literal(current_setting('specyard.project_id'))::tsquery)
    AND t.project_id || '' = current_setting('specyard.project_id')
$$;
--> statement-breakpoint
REVOKE ALL ON FUNCTION matching_tickets FROM PUBLIC;
--> statement-breakpoint
GRANT EXECUTE ON FUNCTION matching_tickets TO specyard_tenant;
