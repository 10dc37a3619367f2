-- One row per run and stretch of a work between its seams.
-- @run_id The run (see runs).
-- @work The work, or the part of it that was named.
-- @stretch Its name: WORK@FROM..TO, of the passages that lie mostly in it, or else by its words.
-- @is_part True if other commands take that name.
-- @hand A letter, the same for stretches that seem to be by one author.
-- @first_word Its first token's place in the whole work, from 1.
-- @last_word That of its last.
create table history.stretches (
    run_id integer not null,
    work varchar not null,
    stretch varchar not null,
    is_part boolean not null,
    hand varchar not null,
    first_word integer not null,
    last_word integer not null
);
