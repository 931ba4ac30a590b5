CREATE OR REPLACE VIEW stored_%1$s AS
FROM read_parquet(
    regexp_replace(coalesce(getvariable('clpulse_archive'), '.'), '[*?\[]', '[\0]', 'g') || '/%1$s/*/*.parquet',
    union_by_name = true, hive_partitioning = false);
