-- One row per run, place and witness that is extant there. A witness has no rows in its lacunae.
-- @run_id The run (see runs).
-- @work The work, or the part of it that was named.
-- @passage The passage, as its words place it.
-- @place The place in the whole work, from 1. It holds one word of a witness at most.
-- @witness The witness or fragment.
-- @reading Its form; null where it omits the word, or has it in an abbreviation or a joined word nearby.
-- @variant The same number for the witnesses that agree, spelling aside: 1 for most of them. Null if it is unclear.
-- @difference From the commonest reading: spelling or abbreviation; or a real variant, which is a substitution,
--   omission, addition or transposition; or unclear, for a damaged word or an abbreviation that fits several
--   readings. Null if there is none.
-- @document_id The document of the reading.
-- @position Its token.
create table history.collations (
    run_id integer not null,
    work varchar not null,
    passage varchar,
    place integer not null,
    witness varchar not null,
    reading varchar,
    variant integer,
    difference varchar,
    document_id bigint,
    position integer
);
