-- Whether a text holds every word of a search, in any order and letter case. A null search fits every text.
CREATE MACRO has_words(text, search) AS search IS NULL OR len(list_filter(
    regexp_extract_all(lower(search), '[^\s\p{Z}›]+'), lambda word: NOT contains(lower(text), word))) = 0
