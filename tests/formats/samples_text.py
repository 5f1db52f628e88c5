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

ROLLING = """\
WEBVTT
Kind: captions
Language: en

00:00:00.100 --> 00:00:02.000 align:start position:0%
\x20
when<00:00:00.400><c> the</c><00:00:00.900><c> river</c><00:00:01.300><c> is</c><00:00:01.600><c> high</c>

00:00:02.000 --> 00:00:02.010 align:start position:0%
when the river is high
\x20

00:00:02.010 --> 00:00:04.000 align:start position:0%
when the river is high
nobody<00:00:02.600><c> crosses</c>

00:00:04.000 --> 00:00:04.010 align:start position:0%
nobody crosses
\x20

00:00:04.010 --> 00:00:06.000 align:start position:0%
nobody crosses
[Music]

00:00:06.000 --> 00:00:06.010 align:start position:0%
[Music]
\x20
"""

SUBSTATION = r"""[Script Info]
Title: The ferry
ScriptType: v4.00+

[V4+ Styles]
Format: Name, Fontname, Fontsize
Style: Default,Arial,20

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Comment: 0,0:00:00.00,0:00:01.00,Default,,0,0,0,,Check this against the second cut.
Dialogue: 0,0:00:01.00,0:00:03.00,Default,Mara,0,0,0,,{\an8\fad(90,0)}If the sea is {\i1}high{\i0}\Nand rough,
Dialogue: 0,0:00:03.00,0:00:05.00,Default,Mara,0,0,0,,nobody takes the {\c&H00FFFF&}old ferry{\c}.{a pun?}
Dialogue: 0,0:00:05.00,0:00:07.00,Default,,0,0,0,,- Nobody?\N- Only Dr\hLind, see www.example.com.
Dialogue: 0,0:00:07.00,0:00:09.00,Sign,,0,0,0,,{\pos(90,40)\bord4}Gull Island\NNo landing
Dialogue: 1,0:00:07.00,0:00:09.00,Sign,,0,0,0,,{\pos(90,40)\bord0}Gull Island\NNo landing
Dialogue: 0,0:00:07.50,0:00:09.00,Sign,,0,0,0,,{\p1}m 0 0 l 90 0 90 40 0 40{\p0}
Dialogue: 0,0:00:09.00,0:00:12.00,Song,,0,0,0,,{\k40}Row {\k30}me {\kf80}over
Dialogue: 0,0:00:12.00,0:00:14.00,Default,,0,0,0,,{\i1}Later,\N\Nmuch later.
Dialogue: 0,0:00:14.00,0:00:15.00,Default,,0,0,0,,
"""


def samples():
    texts = {
        "wrapped.txt": WRAPPED,
        "one_paragraph_a_line.txt": ONE_PARAGRAPH_A_LINE,
        "untidy.srt": SUBRIP,
        "voices.vtt": WEBVTT,
        "rolling.vtt": ROLLING,
        "signs.ass": SUBSTATION,
    }
    return {name: text.encode() for name, text in texts.items()}
