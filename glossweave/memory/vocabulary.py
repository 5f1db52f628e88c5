"""The few words that must be known by heart, in lower case."""


def _words(*rows: str) -> frozenset[str]:
    return frozenset(" ".join(rows).split())


# They stand before a name, and are no short form of it.
TITLES = _words(
    "mr mrs ms miss mister sir lady lord dr doctor captain colonel general king queen saint uncle aunt",
    "herr herrn frau fräulein oberst onkel tante monsieur madame mademoiselle mme mlle",
    "sr sra srta señor señora señorita don doña signor signora signorina senhor senhora pan pani",
    "мистер миссис мисс сэр леди ミスター ミセス ミス レディ サー 先生 小姐 太太 夫人",
)
PRONOUNS = _words(
    "i you he she it we they him her his the this that himself herself myself",
    "er sie es ihn ihm ihr sein seine ihre ihrer ihrem ihren ihnen il elle lui él ella ele ela lei",
    "он она его ее её ему ей они 他 她 彼 彼女 그 그녀",
)
NEGATIONS = _words("no not non ne pas nie nicht kein keine keinen не ни não 不 没")
