-- One row per occurrence of a term, with `width` tokens of context on each side. `level` is form, word, stem,
-- affix or letters. A term of several forms or words is found as a phrase; points in it are ignored.
-- @before The tokens before it.
-- @hit The term as it is written there.
-- @after The tokens after it.
create macro concordance(term, level := 'word', width := 6) as table
    with typed as (
        select
            string_split(
                trim(translate(regexp_replace(term, '[\x{591}-\x{5bd}\x{5bf}-\x{5c7}]', '', 'g'), '״׳־', '"'' ')),
                ' '
            ) as pieces,
            case
                when level in ('form', 'word', 'stem', 'affix', 'letters') then level
                else error('The level of a concordance is form, word, stem, affix or letters.')
            end as sought_level
    ),

    pieces as (
        select
            sought_level,
            unnest(pieces) as piece,
            unnest(range(len(pieces))) as place
        from typed
    ),

    sought as (  -- a word may be typed in any of its spellings, or abbreviated
        select
            pieces.sought_level,
            coalesce(words.word, pieces.piece) as piece,
            row_number() over (order by pieces.place, words.part) as place,
            count(*) over () as places
        from pieces
        left join store.forms as forms on pieces.piece = forms.form and forms.read_as is null and level = 'word'
        left join store.words as words on forms.form_id = words.form_id
    ),

    readings as (
        select
            words.form_id,
            case when level = 'word' then words.part else 1 end as part,
            case when level = 'word' then len(string_split(forms.word, ' ')) else 1 end as parts,
            case level when 'form' then forms.form when 'stem' then forms.stem else words.word end as reading,
            words.prefix,
            words.suffix
        from store.words as words
        inner join store.forms as forms on words.form_id = forms.form_id
    ),

    fitting as (
        select distinct
            readings.form_id,
            readings.part,
            readings.parts,
            sought.place,
            sought.places
        from readings
        inner join sought on case sought.sought_level
            when 'affix' then sought.piece in (readings.prefix, readings.suffix)
            when 'letters' then contains('_' || readings.reading || '_', sought.piece)
            when 'stem' then readings.reading = translate(sought.piece, 'ךםןףץ', 'כמנפצ')
            else readings.reading = sought.piece
        end
    ),

    candidates as (
        select
            tokens.document_id,
            tokens.position,
            fitting.part,
            fitting.parts,
            fitting.place,
            fitting.places
        from store.tokens as tokens
        inner join fitting on tokens.form_id = fitting.form_id
    ),

    steps as (
        select
            *,
            lag(position) over reading as last_position,
            lag(part) over reading as last_part,
            lag(parts) over reading as last_parts
        from (select distinct
            document_id,
            position,
            part,
            parts
        from candidates) as found
        window reading as (partition by document_id order by position, part)
    ),

    numbered as (  -- neighbouring words get neighbouring numbers; a gap skips one
        select
            document_id,
            position,
            part,
            sum(case
                when position = last_position and part = last_part + 1 then 1
                when position = last_position + 1 and part = 1 and last_part = last_parts then 1
                else 2
            end) over (partition by document_id order by position, part) as number
        from steps
    ),

    hits as (
        select
            numbered.document_id,
            min(numbered.position) as begins,
            max(numbered.position) as ends
        from numbered
        inner join candidates
            on
                numbered.document_id = candidates.document_id
                and numbered.position = candidates.position
                and numbered.part = candidates.part
        group by numbered.document_id, numbered.number - candidates.place
        having count(*) = max(candidates.places)
    ),

    spans as (
        select
            *,
            unnest(range(begins - width, ends + width + 1))::integer as position
        from hits
    ),

    lines as (
        select
            spans.document_id,
            spans.begins,
            string_agg(tokens.form, ' ' order by tokens.position)
            filter (where tokens.position < spans.begins) as before,
            string_agg(tokens.form, ' ' order by tokens.position)
            filter (where tokens.position between spans.begins and spans.ends) as hit,
            string_agg(tokens.form, ' ' order by tokens.position)
            filter (where tokens.position > spans.ends) as after
        from tokens
        inner join spans on tokens.document_id = spans.document_id and tokens.position = spans.position
        group by spans.document_id, spans.begins, spans.ends
    )

    select
        lines.document_id,
        labels.work,
        labels.witness,
        labels.passage,
        lines.begins as position,
        coalesce(lines.before, '') as before,
        lines.hit,
        coalesce(lines.after, '') as after
    from lines
    inner join store.labels as labels on lines.document_id = labels.document_id
    order by labels.work, labels.witness, labels.ordinal, lines.begins;
