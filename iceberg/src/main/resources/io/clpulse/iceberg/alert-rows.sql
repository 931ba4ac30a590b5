FROM alerts WHERE epoch_ms(time) // 86400000 BETWEEN $1 AND $2 ORDER BY suite, device, alert_id
