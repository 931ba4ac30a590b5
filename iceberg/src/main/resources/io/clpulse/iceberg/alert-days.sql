SELECT
    day,
    (bit_xor(md5_number_lower(concat_ws(' ', alert_id, version, state, epoch_ms(muted_until), '/' || note))) >> 1)::BIGINT AS stamp,
    min(muted_until) AS muted_until
FROM (SELECT DISTINCT epoch_ms(time) // 86400000 AS day, alert_id, version, state, muted_until, note FROM alerts)
GROUP BY day
