-- One row per run, author and group of works that are more like each other than like the rest of his. No such group
-- stands for him in a verdict.
-- @run_id The run (see runs).
-- @candidate The author.
-- @works The works or stretches. The questioned work may be among them.
-- @probability That they, taken as one text, are by the author of the rest; at most 0.5.
create table history.work_groups (
    run_id integer not null,
    candidate varchar not null,
    works varchar[] not null,
    probability double not null
);
