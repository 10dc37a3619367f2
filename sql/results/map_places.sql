-- One row per study, work on the map of styles, from the study's latest run.
create view map_places as
select
    runs.study,
    results.*
from history.map_places as results
inner join runs on results.run_id = runs.run_id
where runs.is_latest;
