-- One row per place of a list, with its text as it is printed and `width` tokens on each side. A place is a struct of
-- document_id, position and last_position.
-- @before The text before it.
-- @hit The text of the place.
-- @after The text after it.
create macro printed_lines(places, width := 6) as table
    with spans as materialized (
        select distinct document_id, position, last_position
        from (
            select unnest(  -- noqa: PRS
                places::struct(document_id bigint, position integer, last_position integer)[], recursive := true
            )
        ) as listed
    ),

    around as (
        select *, unnest(range(position - width - 1, last_position + width + 1))::integer as place
        from spans
    ),

    tokens as (
        from
            store.span_characters(
                (select list((0, document_id, position - width - 1, last_position + width)) from spans)
            )
    ),

    lines as (  -- a bracket or quotation mark stays with the word that it touches
        select
            around.document_id,
            around.position,
            around.last_position,
            string_agg(
                case
                    when place < around.position - width then regexp_extract(followed_by, '\s(\S*)$', 1)
                    else concat(
                        case when place = around.position then chr(1) end,
                        printed,
                        case when place = last_position then chr(1) end,
                        case
                            when place = last_position + width then regexp_extract(followed_by, '^\S*')
                            else followed_by
                        end
                    )
                end,
                '' order by place
            ) as line
        from around
        inner join tokens on around.document_id = tokens.document_id and around.place = tokens.position
        group by all
    )

    select
        document_id,
        position,
        last_position,
        trim(parts[1]) as before,
        parts[2] as hit,
        trim(parts[3]) as after
    from (select *, string_split(regexp_replace(line, '\s+', ' ', 'g'), chr(1)) as parts from lines) as split;
