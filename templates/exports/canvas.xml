{# QTI 1.2, laid out as Canvas lays out its own exports, since its importer goes by that layout. #}
{% macro manifest(id, images) -%}
<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="{{ id }}_manifest" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
<metadata><schema>IMS Content</schema><schemaversion>1.1.3</schemaversion></metadata>
<organizations/>
<resources>
<resource identifier="{{ id }}" type="imsqti_xmlv1p2"><file href="{{ id }}/{{ id }}.xml"/><dependency identifierref="{{ id }}_meta"/></resource>
<resource identifier="{{ id }}_meta" type="associatedcontent/imscc_xmlv1p1/learning-application-resource" href="{{ id }}/assessment_meta.xml"><file href="{{ id }}/assessment_meta.xml"/></resource>
{% for name in images %}
<resource identifier="{{ id }}_image{{ loop.index }}" type="webcontent" href="images/{{ name }}"><file href="images/{{ name }}"/></resource>
{% endfor %}
</resources>
</manifest>
{% endmacro %}

{# Results stay hidden until she shows them: they hold the key, and classmates may have the same version. #}
{% macro meta(id, title, description, points, scoring_policy, is_one_of_several) -%}
<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
<title>{{ title }}</title>
<description>{{ description }}</description>
<shuffle_answers>false</shuffle_answers>
<scoring_policy>{{ scoring_policy }}</scoring_policy>
<hide_results>always</hide_results>
<quiz_type>assignment</quiz_type>
<points_possible>{{ points }}</points_possible>
<show_correct_answers>false</show_correct_answers>
<allowed_attempts>1</allowed_attempts>
<available>false</available>
<only_visible_to_overrides>{{ "true" if is_one_of_several else "false" }}</only_visible_to_overrides>
</quiz>
{% endmacro %}

{% macro quiz(id, title) -%}
<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ title }}">
<qtimetadata><qtimetadatafield><fieldlabel>cc_maxattempts</fieldlabel><fieldentry>1</fieldentry></qtimetadatafield></qtimetadata>
<section ident="root_section">
{contents}</section>
</assessment>
</questestinterop>
{% endmacro %}

{% macro group(id, title, points) %}
<section ident="{{ id }}" title="{{ title }}">
<selection_ordering><selection><selection_number>1</selection_number><selection_extension><points_per_item>{{ points }}</points_per_item></selection_extension></selection></selection_ordering>
{contents}</section>
{% endmacro %}

{# From here on, words in single braces are filled in for each version, with text that is already escaped. #}
{% macro item(kind, points, has_solution=false, has_mistakes=false) %}
<item ident="{id}" title="{title}">
<itemmetadata><qtimetadata>
<qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ kind }}_question</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ points }}</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>original_answer_ids</fieldlabel><fieldentry>{answer_ids}</fieldentry></qtimetadatafield>
<qtimetadatafield><fieldlabel>assessment_question_identifierref</fieldlabel><fieldentry>{id}_bank</fieldentry></qtimetadatafield>
</qtimetadata></itemmetadata>
<presentation><material><mattext texttype="text/html">&lt;div&gt;{html}&lt;/div&gt;</mattext></material>
{% if kind in ("fill_in_multiple_blanks", "multiple_dropdowns") %}
{responses}
{% elif kind in ("multiple_choice", "multiple_answers") %}
<response_lid ident="response1" rcardinality="{{ 'Single' if kind == 'multiple_choice' else 'Multiple' }}"><render_choice>{responses}</render_choice></response_lid>
{% elif kind == "numerical" %}
<response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
{% else %}
<response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
{% endif %}
</presentation>
<resprocessing><outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{% if has_solution %}
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
{% endif %}
{% if kind == "essay" %}
<respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
{% else %}
{conditions}
{% endif %}
{% if has_mistakes and kind not in ("fill_in_multiple_blanks", "multiple_dropdowns") %}
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_incorrect_fb"/></respcondition>
{% endif %}
</resprocessing>
{comments}</item>
{% endmacro %}

{% set label = '<response_label ident="{id}"><material><mattext texttype="text/plain">{text}</mattext></material></response_label>' %}
{% set blank = '<response_lid ident="response_{name}"><material><mattext>{name}</mattext></material><render_choice>{labels}</render_choice></response_lid>' %}
{% set comment = '<itemfeedback ident="{id}_fb"><flow_mat><material><mattext texttype="text/html">{html}</mattext></material></flow_mat></itemfeedback>' %}

{% set right = '<respcondition continue="No"><conditionvar>{test}</conditionvar><setvar action="Set" varname="SCORE">100</setvar></respcondition>' %}
{% set right_blank = '<respcondition><conditionvar><varequal respident="response_{name}">{id}</varequal></conditionvar><setvar varname="SCORE" action="Add">{score:.2f}</setvar></respcondition>' %}
{% set explained = '<respcondition continue="Yes"><conditionvar><varequal respident="response1">{id}</varequal></conditionvar><displayfeedback feedbacktype="Response" linkrefid="{id}_fb"/></respcondition>' %}

{% set equal = '<varequal respident="response1">{value}</varequal>' %}
{% set unequal = '<not>' ~ equal ~ '</not>' %}
{% set every = '<and>{tests}</and>' %}
{% set between = '<vargte respident="response1">{low}</vargte><varlte respident="response1">{high}</varlte>' %}
{% set exactly = '<or>' ~ equal ~ '<and>' ~ between ~ '</and></or>' %}
