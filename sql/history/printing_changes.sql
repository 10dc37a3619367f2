-- One row per run, place near which the printer's habits change, and form that shows it.
-- @run_id The run (see runs).
-- @work The work, or the part of it that was named.
-- @passage The passage.
-- @document_id Its document.
-- @position The token there.
-- @word_number That token's place in the whole work, from 1.
-- @form An abbreviation or a spelling.
-- @share_before Its share of all the ways in which its word is printed, in up to 20,000 words before that place.
-- @share_after The same after it.
create table history.printing_changes (
    run_id integer not null,
    work varchar not null,
    passage varchar,
    document_id bigint not null,
    position integer not null,
    word_number integer not null,
    form varchar not null,
    share_before double not null,
    share_after double not null
);
