-- The views of a clpulse archive, for DuckDB. clpulse rewrites this file.
-- Run it in the archive's folder:   duckdb -init views.sql
-- or name the folder first:         SET VARIABLE clpulse_archive = '/path/to/archive';

