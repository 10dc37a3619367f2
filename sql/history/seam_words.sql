-- One row per run, seam and word or pair of words that changes there.
-- @run_id The run (see runs).
-- @work The work, or the part of it that was named.
-- @word_number The seam (see seams).
-- @feature The word or pair.
-- @rate_before Per thousand words, without quotations, in up to 40,000 words of the stretch before the seam.
-- @rate_after The same after it.
-- @along Its rate in each hundredth of the work; null where all of that is quotation.
create table history.seam_words (
    run_id integer not null,
    work varchar not null,
    word_number integer not null,
    feature varchar not null,
    rate_before double not null,
    rate_after double not null,
    along double[] not null
);
