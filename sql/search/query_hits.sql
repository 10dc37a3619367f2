-- One row per hit of a query, sure or possible, by the addresses of its words: 2048 times a token's position, and
-- the address inside that token.
-- @first_address Where it starts.
-- @end_address Where the next word starts.
-- @editorial True if it starts in a bracketed source reference or a section number.
-- @possible True if it depends on one reading of an abbreviation. One that was read otherwise is a last resort.
-- @note What was searched in place of a word that is nowhere as typed; otherwise null.
create macro store.query_hits(query, level, prefixes, any_spelling, in_work, among, dense := 1e6) as table
    with recursive words as materialized (
        from store.query_words(query, level)
    ),

    steps as materialized (
        from store.query_steps((select list(words) from words), level, prefixes)
    ),

    searched as materialized (  -- noqa: ST03
        select document_id from store.sections
        where
            (in_work is null or document_id in (select own.document_id from documents_of(in_work) as own))
            and (among::varchar = 'all' or document_id in (select unnest(try_cast(among as bigint[]))))
    ),

    counts as (
        select form_id, count(*) as tokens from store.query_scope(in_work, among)
        where form_id in (select steps.form_id from steps)
        group by form_id
    ),

    taken as materialized (  -- a word is sought farther off only if the texts have nothing nearer
        select steps.*, counts.tokens, min(remove) filter (where doubt = 0) over (partition by item) as nearest
        from steps
        inner join counts on steps.form_id = counts.form_id
        qualify remove <= greatest(nearest, 3 * any_spelling::integer)
    ),

    substitutes as (
        select
            min(item) as item,
            typed || ' is nowhere as typed. Searched instead: '
            || array_to_string(list_sort(list_distinct(list(found)))[:8], ', ') || '.' as note
        from taken
        where doubt = 0 and state >= 0 and next_state > 0
        group by typed
        having max(nearest) > 0 or (level = 'word' and not contains(typed, '*') and not bool_or(found = typed))
    ),

    gaps as (
        select distinct term, gap from words
        where term > 1
    ),

    -- Where the words of a query fit over `dense` tokens, as a star does, only those near its rarest are taken.
    extent as (
        select
            count(distinct [term, next_state]) - 1 + (select coalesce(sum(gap), 0)::bigint from gaps) as reach,
            sum(tokens) > dense and count(distinct [term, next_state]) > 1 as is_dense
        from taken
    ),

    rarest as materialized (
        select list(distinct form_id) as form_ids, reach
        from taken
        cross join extent
        where next_state > 0 and is_dense
        group by term, next_state, reach
        order by sum(tokens)
        limit 1
    ),

    near as materialized (
        select document_id, position + unnest(range(-reach, reach + 1)) as position
        from store.query_scope(in_work, among) as scope
        inner join (select unnest(form_ids) as form_id, reach from rarest) as anchors  -- noqa: ST05
            on scope.form_id = anchors.form_id
    ),

    nearby as (  -- a source reference puts the words farther apart
        select document_id, position from near
        union all
        select scope.document_id, scope.position + unnest(range(-reach - 30, reach + 31)) as position
        from store.query_scope(in_work, among) as scope
        semi join near on scope.document_id = near.document_id and scope.position = near.position
        cross join rarest
        where editorial
    ),

    met as materialized (
        select * from store.query_scope(in_work, among)
        where form_id in (select taken.form_id from taken) and not exists (from rarest)
        union all
        select scope.* from store.query_scope(in_work, among) as scope
        semi join nearby on scope.document_id = nearby.document_id and scope.position = nearby.position
        where form_id in (select taken.form_id from taken)
    ),

    checked as (
        select
            case
                when count(*) <= 5e6 then true
                else error('The query fits over five million words. Seek something less common, or in fewer works.')
            end as is_sound
        from met
    ),

    moves as materialized (
        select
            met.document_id,
            2048 * met.position::bigint + taken.entry as address,
            2048 * met.position::bigint + taken.exit as next_address,
            met.editorial,
            taken.term,
            taken.slots,
            taken.state,
            taken.next_state,
            taken.doubt
        from met
        inner join taken on met.form_id = taken.form_id
        where (select is_sound from checked)
        union all by name
        select  -- a phrase runs on over a source reference
            document_id,
            2048 * position::bigint as address,
            2048 * (position::bigint + 1) as next_address,
            0 as doubt
        from store.query_scope(in_work, among)
        where editorial and exists (select 1 from steps where steps.state <> 0)
    ),

    walks (document_id, term, slots, state, first_address, end_address, editorial, doubt) as (
        select document_id, term, slots, next_state, address, next_address, editorial, doubt
        from moves
        where state = 0
        union
        select
            walks.document_id,
            walks.term,
            walks.slots,
            coalesce(moves.next_state, walks.state),
            walks.first_address,
            moves.next_address,
            walks.editorial,
            greatest(walks.doubt, moves.doubt)
        from walks
        inner join moves on walks.document_id = moves.document_id and walks.end_address = moves.address
        where walks.state <> walks.slots and coalesce(moves.term = walks.term and moves.state = walks.state, true)
    ),

    phrases as materialized (
        select document_id, term, first_address, end_address, editorial, doubt
        from walks
        where state = slots
        qualify row_number() over (
            partition by document_id, term, first_address // 2048 order by doubt, end_address, first_address
        ) = 1
    ),

    neighbours as materialized (  -- in each block of 256 tokens from which the term before could reach them
        select phrases.*, gaps.gap, phrases.first_address // 2048 // 256 + unnest([-1, 0, 1]) as block
        from phrases
        inner join gaps on phrases.term = gaps.term
    ),

    chains as (
        select
            document_id,
            term,
            [first_address] as starts,
            first_address,
            end_address,
            first_address as lowest,
            end_address as highest,
            editorial,
            doubt
        from phrases
        where term = 1
        union all
        select
            chains.document_id,
            other.term,
            chains.starts || [other.first_address] as starts,
            other.first_address,
            other.end_address,
            least(chains.lowest, other.first_address) as lowest,
            greatest(chains.highest, other.end_address) as highest,
            chains.editorial and other.editorial as editorial,
            greatest(chains.doubt, other.doubt) as doubt
        from chains
        inner join neighbours as other
            on
                chains.document_id = other.document_id
                and chains.term + 1 = other.term
                and chains.first_address // 2048 // 256 = other.block
        where
            not list_contains(chains.starts, other.first_address)
            and greatest(chains.first_address, other.first_address) >= least(chains.end_address, other.end_address)
            and greatest(chains.first_address, other.first_address) // 2048
            - (least(chains.end_address, other.end_address) - 1) // 2048 <= other.gap
    )

    select
        document_id,
        min(lowest) as first_address,
        max(highest) as end_address,
        bool_and(editorial) as editorial,
        min(doubt) > 0 as possible,
        (select string_agg(note, ' ' order by item) from substitutes) as note
    from chains
    where term = (select max(words.term) from words)
    group by document_id, lowest // 2048, (highest - 1) // 2048
    qualify min(doubt) < 2 or min(min(doubt)) over () = 2;
