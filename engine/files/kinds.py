"""What a file holds, by its ending. A kind of corpus is read by the module of its name in `corpus/readers/`."""

KINDS = {
    **dict.fromkeys(["", ".txt", ".text", ".md", ".tok"], "text"),
    **dict.fromkeys([".csv", ".tsv", ".tab", ".jsonl", ".ndjson", ".json", ".parquet", ".xlsx"], "table"),
    ".conllu": "conllu",
    # These two hold no documents themselves.
    **dict.fromkeys([".vec", ".bin", ".w2v"], "vectors"),
    **dict.fromkeys([".zip", ".tar"], "archive"),
}
