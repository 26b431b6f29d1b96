{# Moodle XML. Words in single braces are filled in for each version, with text that is already escaped. #}
{% set opening %}<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% endset %}
{% set closing %}</quiz>
{% endset %}
{% set file = '<file name="{name}" path="/" encoding="base64">{data}</file>' %}

{% macro category(path) %}
<question type="category"><category><text>$course$/top/{{ path }}</text></category></question>
{% endmacro %}

{# `single` is one option to choose, or a short essay. #}
{% macro question(kind, points, single=true, percent=false, minds_case=false) %}
<question type="{{ kind }}">
<name><text>{name}</text></name>
<questiontext format="html">{text}</questiontext>
<generalfeedback format="html">{solution}</generalfeedback>
<defaultgrade>{{ points }}</defaultgrade><penalty>0.3333333</penalty><hidden>0</hidden>
{% if kind == "multichoice" %}
<single>{{ "true" if single else "false" }}</single><shuffleanswers>false</shuffleanswers>
<answernumbering>none</answernumbering><showstandardinstruction>0</showstandardinstruction>
{% elif kind == "shortanswer" %}
<usecase>{{ 1 if minds_case else 0 }}</usecase>
{% elif kind == "essay" %}
<responseformat>plain</responseformat><responserequired>1</responserequired>
<responsefieldlines>{{ 2 if single else 10 }}</responsefieldlines><attachments>0</attachments><attachmentsrequired>0</attachmentsrequired>
{% endif %}
{% if percent %}
<units><unit><multiplier>1</multiplier><unit_name>%</unit_name></unit></units>
<unitgradingtype>0</unitgradingtype><unitpenalty>0</unitpenalty><showunits>0</showunits><unitsleft>0</unitsleft>
{% endif %}
{answers}</question>
{% endmacro %}

{% macro answer(kind) %}
<answer fraction="{grade}" format="{{ 'html' if kind == 'multichoice' else 'moodle_auto_format' }}"><text>{text}</text>
{%- if kind == "numerical" %}<tolerance>{tolerance}</tolerance>{% endif -%}
<feedback format="html"><text>{feedback}</text></feedback></answer>
{% endmacro %}
