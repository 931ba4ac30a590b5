-- What people did and said about some alerts ($3), the latest first. One action on several of them is one row.
select time, coalesce(action, 'note') as action, until, note, owner, bug, count(*) as alert_count
from (from alert_actions union all by name from alert_notes)
where list_contains($3::varchar[], alert_id)
group by time, action, until, note, owner, bug, commit_number
order by commit_number desc, time desc
limit $1 offset $2
