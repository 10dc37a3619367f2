<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{% macro run(text, look=none, size=22) -%}
<w:r><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>
{%- if look and look.is_bold %}<w:b/><w:bCs/>{% endif %}
{%- if look %}<w:color w:val="{{ look.ink }}"/>{% endif %}<w:sz w:val="{{ size }}"/><w:szCs w:val="{{ size }}"/>
{%- if look and look.shade %}<w:shd w:val="clear" w:color="auto" w:fill="{{ look.shade }}"/>{% endif %}
{%- if text is hebrew %}<w:rtl/><w:lang w:bidi="he-IL"/>{% endif %}</w:rPr><w:t xml:space="preserve">{{ text }}</w:t></w:r>
{%- endmacro %}
{% macro heading(text, level) -%}
<w:p><w:pPr><w:keepNext/><w:spacing w:before="240" w:after="120"/><w:outlineLvl w:val="{{ level }}"/></w:pPr>{{ run(text, size=32 - 6 * level) }}</w:p>
{%- endmacro %}
{% macro cell(content, width, is_last) -%}
<w:tc><w:tcPr><w:tcW w:w="{{ width }}" w:type="dxa"/></w:tcPr><w:p><w:pPr>{% if not is_last %}<w:keepNext/>{% endif %}<w:bidi/></w:pPr>{{ content }}</w:p></w:tc>
{%- endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
{{ heading(title, 0) }}
{% for line in lines %}<w:p><w:pPr><w:spacing w:after="120"/></w:pPr>{{ run(line, size=20) }}</w:p>{% endfor %}
<w:p>{% for look in looks.values() %}{{ run(look.blank ~ ' ' ~ look.meaning, look, 20) }}{{ run('   ') }}{% endfor %}</w:p>
{% for passage in passages %}
{{ heading(passage.title, 1) }}
{% for block in passage.blocks %}
{% set widths = widths_of(block) %}
<w:tbl><w:tblPr><w:bidiVisual/><w:tblW w:w="{{ widths|sum }}" w:type="dxa"/><w:tblBorders><w:top w:val="single" w:sz="4" w:color="BBBBBB"/></w:tblBorders><w:tblLayout w:type="fixed"/><w:tblCellMar><w:left w:w="20" w:type="dxa"/><w:right w:w="20" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblGrid>{% for width in widths %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
{% for line in block %}
{% set is_last = loop.last %}
<w:tr>{{ cell(run(line.label, size=16), widths[0], is_last) }}
{%- for text, mark in line.cells %}{{ cell(run(text, looks.get(mark)), widths[loop.index], is_last) }}{% endfor %}</w:tr>
{% endfor %}
</w:tbl><w:p/>
{% endfor %}
{% endfor %}
<w:sectPr><w:pgSz w:w="16838" w:h="11906" w:orient="landscape"/><w:pgMar w:top="1000" w:right="1000" w:bottom="1000" w:left="1000" w:header="500" w:footer="500" w:gutter="0"/></w:sectPr>
</w:body></w:document>
