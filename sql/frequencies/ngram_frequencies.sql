-- One row per document and run of n words. Pairs come from stored counts.
-- @document_id The document.
-- @feature The words, parted by spaces.
-- @count How often they occur in the document.
-- @frequency Its count over the document's runs of n words.
create macro ngram_frequencies(n) as table
    select * from  -- under the union of `frequencies`, DuckDB would look up all words for one work's pairs
        query(case
            when n = 2 then 'from store.pair_frequencies'
            else concat('from frequencies(''word-ngrams'', n := ', n, ')')
        end);
