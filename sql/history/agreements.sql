-- One row per run and pair of witnesses or fragments that have text in common, in both orders.
-- @run_id The run (see runs).
-- @witness The one.
-- @other_witness The other.
-- @places Number of places at which both are extant and clear, and at least one has a word.
-- @agreement The share of those places without a real variant between them. Spelling and abbreviation do not count.
-- @variants Number of real variants between them. Differing words in a row are one.
create table history.agreements (
    run_id integer not null,
    witness varchar not null,
    other_witness varchar not null,
    places integer not null,
    agreement double not null,
    variants integer not null
);
