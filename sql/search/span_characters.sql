-- The rows of token_characters for the tokens of some spans, and for others near them. Tokenising drops and merges
-- marks but never a letter, so the nth letter of the forms is the nth letter of the text. Letters are first counted
-- in blocks of tokens and chunks of text, so that only those of the spans are taken apart.
create macro store.span_characters(spans) as table
    with wanted as (
        select distinct document_id, unnest(range(first_position // 16, (last_position + 1) // 16 + 1)) as block
        from store.listed_spans(spans)
    ),

    numbers as (
        select document_id, position, form_id from store.tokens
        where document_id in (select wanted.document_id from wanted)
    ),

    forms as (  -- a letter has two bytes, and a geresh one
        select document_id, position, position // 16 as block, form, strlen(form) - length(form) as size
        from numbers
        inner join store.forms as forms on numbers.form_id = forms.form_id
    ),

    all_blocks as (
        select
            document_id,
            block,
            (sum(sum(size)) over (partition by document_id order by block))::bigint as letters,
            letters - sum(size)::bigint as letters_before,
            max(max(position)) over (partition by document_id) as length
        from forms
        group by document_id, block
    ),

    blocks as (
        select all_blocks.* from all_blocks
        semi join wanted on all_blocks.document_id = wanted.document_id and all_blocks.block = wanted.block
    ),

    near_forms as (
        select
            forms.*,
            blocks.length,
            blocks.letters_before + sum(size) over (partition by forms.document_id, forms.block order by position)
                as letters
        from forms
        inner join blocks on forms.document_id = blocks.document_id and forms.block = blocks.block
    ),

    cut as (  -- between a letter and a space; one word in twenty ends in this one
        select
            document_id,
            string_split(text, 'ר ') as parts,
            regexp_extract(right(text, 20), '[^\pL\pM''׳’][^\pL]*$') as tail
        from store.texts
        where document_id in (select wanted.document_id from wanted)
    ),

    measured as (
        select
            *,
            regexp_replace(chunk, '[װױײ\x{fb1f}\x{fb4f}]', 'אא', 'g') as unligated,
            regexp_replace(unligated, '[^\P{Hebrew}\PL\x{0}-\x{5ff}]', 'א', 'g') as lettered,
            regexp_replace(lettered, '[^\x{0}-\x{7f}א-ת]+', '', 'g') as plain,
            strlen(plain) - length(plain) as size
        from (
            select
                document_id,
                tail,
                generate_subscripts(parts, 1) as number,
                concat(case when number > 1 then ' ' end, unnest(parts), case when number < len(parts) then 'ר' end)
                    as chunk
            from cut
        ) as each
    ),

    chunks as (
        select
            * exclude (unligated, lettered, plain),
            (sum(size) over reading)::bigint - size as letters_before,
            sum(length(chunk)) over reading - length(chunk) as characters_before
        from measured
        window reading as (partition by document_id order by number)
    ),

    buckets as (  -- of 64 letters: a chunk is near a block if both reach into one
        select document_id, unnest(range(letters_before // 64, letters // 64 + 1)) as bucket from blocks
    ),

    near_chunks as (  -- a piece is what precedes a run of letters, that run with its points, and a geresh
        select distinct on (own.document_id, own.number)
            own.* exclude (chunk, bucket),
            regexp_extract_all(
                chunk, '(?:\P{Hebrew}|\PL|\x{5ef})*(?:[^\P{Hebrew}\PL\x{5ef}][\pM\p{Cf}]*)+[''׳‘’‚‛′´`]?'
            ) as pieces
        from (
            select *, unnest(range(letters_before // 64, (letters_before + size) // 64 + 1)) as bucket from chunks
        ) as own
        semi join buckets on own.document_id = buckets.document_id and own.bucket = buckets.bucket
    ),

    pieces as (
        select
            document_id,
            piece,
            tail,
            characters_before + sum(length(piece)) over reading as characters,
            letters_before + sum(length(regexp_replace(
                regexp_replace(piece, '\P{Hebrew}|\PL|\x{5ef}', '', 'g'), '[װױײ\x{fb1f}\x{fb4f}]', '..', 'g'
            ))) over reading as letters
        from (select *, unnest(pieces) as piece, generate_subscripts(pieces, 1) as place from near_chunks) as each
        window reading as (partition by document_id, number order by place)
    ),

    placed as (  -- an asof join would be planned as a loop over all pairs when it expects few rows
        select pieces.*, forms.form, forms.length, min(forms.position) over backwards as position
        from pieces
        left join near_forms as forms on pieces.document_id = forms.document_id and pieces.letters = forms.letters
        window backwards as (partition by pieces.document_id order by pieces.letters desc)
        qualify pieces.letters > min(forms.letters - forms.size) over backwards
    ),

    joined as (
        select
            document_id,
            position,
            tail,
            any_value(form) as form,
            position = any_value(length) as is_last,
            max(characters) as characters,
            string_agg(piece, '' order by letters) as whole,
            regexp_replace(whole, '^(?:\P{Hebrew}|\PL|\x{5ef})+', '') as text
        from placed
        group by document_id, position, tail
    )

    select
        document_id,
        position,
        (characters - length(text) + 1)::integer as first_character,
        case when ends_with(form, '''') then text else regexp_replace(text, '[''׳‘’‚‛′´`]$', '') end as printed,
        (first_character + length(printed) - 1)::integer as last_character,
        substring(text, length(printed) + 1) || lead(left(whole, length(whole) - length(text)), 1, tail) over reading
            as followed_by
    from joined
    window reading as (partition by document_id order by position)
    qualify is_last or lead(position) over reading = position + 1;
