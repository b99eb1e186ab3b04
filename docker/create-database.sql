-- Run once by psql, as a superuser, on a new cluster. Specyard's own role is no superuser.
\getenv password SPECYARD_DATABASE_PASSWORD
CREATE ROLE specyard LOGIN PASSWORD :'password';
CREATE DATABASE specyard OWNER specyard;

-- The migrations would make this role, but a restored backup needs it first.
CREATE ROLE specyard_tenant NOLOGIN;
GRANT specyard_tenant TO specyard;
