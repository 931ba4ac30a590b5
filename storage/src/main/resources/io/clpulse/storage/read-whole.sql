-- Hashing every column makes DuckDB decode every page.
SELECT count(*), bit_xor(hash(COLUMNS(*))) FROM %s
