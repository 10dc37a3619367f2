-- One row per token of the listed documents: its characters in the document's text. Tokenising drops and merges
-- marks but never a letter, so the nth letter of the forms is the nth letter of the text.
-- @first_character Where it starts in `documents.text`, from 1, as substring counts.
-- @last_character Where it ends.
-- @printed The token as it stands there, with its points.
-- @followed_by What stands between it and the next token, or the end of the text.
create macro token_characters(document_ids) as table
    with split as (  -- a piece is what precedes a run of letters, that run with its points, and a geresh
        select
            document_id,
            regexp_extract_all(
                text, '(?:\P{Hebrew}|\PL|\x{5ef})*(?:[^\P{Hebrew}\PL\x{5ef}][\pM\p{Cf}]*)+[''׳‘’‚‛′´`]?'
            ) as pieces,
            regexp_extract(right(text, 20), '[^\pL\pM''׳’][^\pL]*$') as tail
        from store.texts
        where document_id in (select unnest(document_ids::bigint[]))
    ),

    pieces as (
        select
            document_id,
            piece,
            tail,
            sum(length(piece)) over reading as characters,
            sum(length(regexp_replace(
                regexp_replace(piece, '\P{Hebrew}|\PL|\x{5ef}', '', 'g'), '[װױײ\x{fb1f}\x{fb4f}]', '..', 'g'
            ))) over reading as letters
        from (
            select document_id, tail, unnest(pieces) as piece, generate_subscripts(pieces, 1) as place from split
        ) as each
        window reading as (partition by document_id order by place)
    ),

    forms as (
        select
            document_id,
            position,
            form,
            sum(length(translate(form, '"''', ''))) over (partition by document_id order by position) as letters
        from tokens
        where document_id in (select unnest(document_ids::bigint[]))
    ),

    placed as (  -- an asof join would be planned as a loop over all pairs when it expects few rows
        select
            pieces.*,
            forms.form,
            min(forms.position) over (partition by pieces.document_id order by pieces.letters desc) as position
        from pieces
        left join forms on pieces.document_id = forms.document_id and pieces.letters = forms.letters
    ),

    joined as (
        select
            document_id,
            position,
            tail,
            any_value(form) as form,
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
        substring(text, length(printed) + 1) || lead(left(whole, length(whole) - length(text)), 1, tail)
            over (partition by document_id order by position) as followed_by
    from joined;
