-- The revisions with some words ($3) in their names or positions. A whole name or position comes first, then the latest.
select revision as name, null::varchar as subtest, null::varchar as message, run_id
from (select revision, max(position) as position, max(run_id) as run_id from run_versions group by revision)
where revision is not null and has_words(concat_ws(' ', revision, '#' || position), $3::varchar)
order by not list_contains([lower(revision), position::varchar], lower(trim($3::varchar, '# '))), run_id desc
limit $1 offset $2
