"""Dates, places and people for pairs to agree or differ on. Captions have next to none."""

from random import Random

from paragate.checks.deep.reading import Pair

# Each entry holds the ways to write one name.
_PLACES = (
    *(("大阪",), ("札幌",), ("福岡",), ("仙台",), ("金沢",), ("横浜",), ("リスボン",)),
    *(("アメリカ", "米国"), ("イギリス", "英国"), ("ベネチア", "ヴェネツィア"), ("カナダ",)),
    *(("ロサンゼルス", "ロスアンジェルス"), ("オーストラリア", "豪州"), ("ナイロビ",)),
)
_PEOPLE = (
    *(("田中",), ("佐藤",), ("山口",), ("小林",), ("スミス", "Smith"), ("マリア",)),
    *(("デイビッド", "デビッド"), ("エミリー", "エミリ"), ("ゴンザレス", "ゴンサレス")),
)
_KANJI_DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")
_YEARS = tuple((str(year), str(year).translate(_KANJI_DIGITS)) for year in range(1950, 2025))
_HOURS = tuple((str(hour), str(hour).translate(_KANJI_DIGITS)) for hour in range(1, 10))
_OPENINGS = (
    (_PLACES, ("{}では、", "{}で", "{}において、")),
    (_PEOPLE, ("{}さんによると、", "{}氏の話では、", "{}さんが言うには、")),
    (_YEARS, ("{}年、", "{}年に", "{}年のことですが、")),
    (_HOURS, ("午後{}時に", "午後{}時、", "午後の{}時に、")),
)


def with_fact(pair: Pair, random: Random, *, agreeing: bool) -> Pair:
    values, frames = random.choice(_OPENINGS)
    first, other = random.sample(values, 2)
    source, text = (
        random.choice(frames).format(random.choice(spellings)) + sentence
        for sentence, spellings in zip(pair, (first, first if agreeing else other), strict=True)
    )
    return source, text
