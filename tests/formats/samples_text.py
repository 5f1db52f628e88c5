"""Plain text and subtitles with the untidiness of real files."""

WRAPPED = """\
Chapter 1
The ferryman kept a ledger of everyone who crossed, and in forty years
he had never once been asked to show it to anybody.
   Then the inspector came. She wanted to see the page for the spring of
1893. He said that the mice had got to it, which was very nearly true.
"Mice," she said.
"A great many of them," he said, and looked out at the water, which lay
flat and brown under the rain.

Things to bring
---------------

- A lantern, with enough oil for two nights and a spare wick in case the
  first one gets wet on the way over.
- Bread
  (a) rye, if the baker at https://example.com/bakers has any of it left
      over from the morning
  (b) oats
- [x] A letter for {name}, kept in ~/letters/first.txt

> He wrote back that the river was too high for anyone to cross, and that
> she had better wait for the summer.
>
> She did not wait.

Fare\tTwo pence
Dogs        One penny

    The water is wide,
    I cannot get over.
"""

ONE_PARAGRAPH_A_LINE = """\
第一章 渡口
　　船夫有一本账簿，四十年来从没有人要看。
　　后来，巡查员来了。
1、灯笼
2、面包
"""

SUBRIP = """\
1
00:00:01,000 --> 00:00:03,000 X1:10 X2:600 Y1:20 Y2:60
{\\an8}<i>When the river is high</i>
<i>and the wind is in the west,</i>

2
00:00:03,000 --> 00:00:05,000
nobody takes the <b>old ferry</b>

7
00:00:05,100 --> 00:00:07,000
to <font color="#ffff00">Gull Island</font>.
- Nobody?

8
00:00:07,000 --> 00:00:08,000

9
00:00:08,000 --> 00:00:11,000
- Well, the doctor went once,
in the year of the flood.
- And?
10
0:00:12.5 --> 0:00:14.5
[thunder]
MARA: Ask at www.example.com.

00:00:15,000 --> 00:00:17,000
♪ Row me over ♪
♪ Row me home ♪

A line that strayed.

12
00:00:18,000 --> 00:00:19,000
- 1893.
- That long ago?
"""

WEBVTT = """\
WEBVTT - The ferry
Kind: captions

NOTE
Checked against the second cut.

intro
00:01.000 --> 00:03.000 line:0
<v.loud Mara>If you want to cross <i>tonight</i>,

00:03.000 --> 00:05.000
<v.loud Mara>ring <c.sound>the bell</c> &amp; wait.
<v Tom>Which bell?

NOTE a later remark

00:06.000 --> 00:09.000
One, <00:07.000>two, <00:08.000>three.

00:10.000 --> 00:12.000
<ruby>渡<rt>わた</rt></ruby>し場はどこ？

00:13.000 --> 00:15.000
&gt;&gt; Depth is &lt; 2 m here.
"""


def samples():
    texts = {
        "wrapped.txt": WRAPPED,
        "one_paragraph_a_line.txt": ONE_PARAGRAPH_A_LINE,
        "untidy.srt": SUBRIP,
        "voices.vtt": WEBVTT,
    }
    return {name: text.encode() for name, text in texts.items()}
