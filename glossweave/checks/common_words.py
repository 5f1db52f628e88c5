"""The commonest words of widely written languages: cheap evidence of which one a text is in."""

_LISTS = {
    "en": "the of and to a in is that it for you was with on as are be this have not at by from or he she"
    " we they his her their your my our its but an will would can could should has had were been which what"
    " when who how there if do does did all i me him them no so than then into about please these those any"
    " only must",
    "de": "der die das und ist nicht ein eine einen einem einer zu den dem des mit von auf für sich im in"
    " es ich sie er wir du ihr auch als an aus bei nach wie wird werden wurde sind war hat haben dass oder"
    " aber wenn nur noch kann um zum zur über diese dieser dieses mir mich was so bitte kein keine sehr"
    " ihre sein am vor",
    "fr": "le la les de des du un une et est en que qui dans pour pas ne sur au aux avec ce cette ces il"
    " elle ils je tu nous vous on se son sa ses sont par plus mais ou a à été être était avait votre vos"
    " mon ma y si l d qu n c j s très comme tout leur suis ici ont peut veuillez me lui",
    "es": "el la los las de del que y en un una es por con para no se su sus al lo como más pero le ya o a"
    " este esta esto está son fue era ha han muy sin sobre también me mi yo tu te hay cuando todo puede si"
    " qué él ella",
    "pt": "o a os as de do da dos das que e em um uma é para com não no na nos nas por se ao à mais como"
    " mas foi ele ela eu você seu sua são está ou muito também já isso este esta pelo pela tem ser quando"
    " me meu pode",
    "it": "il lo la i gli le di del della dei delle che e è in un una per non con su si da al alla nel"
    " nella sono come ma più anche questo questa ha ho hanno era essere mi ti ci io lui lei suo sua se a o"
    " l molto può",
    "nl": "de het een en van in is dat die te niet op voor met zijn er aan ook als maar om dan ik je hij"
    " zij ze we wij u uw was wordt worden heeft hebben naar bij uit deze dit nog kan geen wat of door over"
    " mijn zo",
    "ca": "el la els les de del dels que i en un una és per amb no es al als com més però a o aquest"
    " aquesta són va ha han hi ho seu seva molt també quan tot pot si l d s",
    "ro": "și în de la a cu pe că nu este un o din pentru care se să mai sunt ca ce au fost lui al ale sau"
    " dar acest această fi eu el ea foarte prin după am",
    "sv": "och i att det som en ett på är av för med till den har de inte om jag du han hon vi var men sig"
    " från så kan när ska eller vad här också mycket detta din",
    "da": "og i at det som en et på er af for med til den har de ikke om jeg du han hun vi var men sig fra"
    " så kan når skal eller hvad her også meget dette din blev efter noget mig der",
    "no": "og i å at det som en et på er av for med til den har de ikke om jeg du han hun vi var men seg"
    " fra så kan når skal eller hva her også mye dette din ble etter noe meg",
    "is": "og að í á er sem til það við ekki um með ég hann hún var af en fyrir því þú þetta eru hefur frá"
    " þeir svo",
    "fi": "ja on ei että se hän oli ovat mutta kun niin kuin tai jos myös tämä joka ole olla sen minä sinä"
    " me he vain nyt mitä voi kanssa jo ollut hänen sitä",
    "pl": "i w nie na się z do to że jest o jak a po co ale od za tak przez dla czy są był była być tylko"
    " już ten tego jego jej może który które oraz lub mnie bardzo",
    "cs": "a v se na je že to s z o do i ve k pro ale jako by jsem jsou byl byla bylo tak po od za co jak"
    " už jen nebo když který která které není také jeho si mi při aby",
    "sk": "a v sa na je že to s z o do aj vo k pre ale ako by som sú bol bola bolo tak po od za čo už len"
    " alebo keď ktorý ktorá ktoré nie tiež jeho si mi pri aby",
    "hr": "i u je se na da za su od s sa a ne to što koji koja koje iz o će bi ali ili kao sam bio nije"
    " biti samo kako po do ako još",
    "hu": "a az és hogy nem is egy van meg de ez el csak már volt mint még vagy ha én azt kell ki be fel"
    " nagyon lesz nincs amely után között",
    "tr": "ve bir bu da de için ile ne çok daha ama gibi o en olarak var yok ben sen mi değil olan kadar"
    " sonra her ya veya ki şu ise",
    "id": "yang dan di ini itu dengan untuk tidak dari dalam akan pada ke ada adalah saya anda kami kita"
    " mereka juga atau bisa dapat sudah oleh karena tetapi telah",
    "vi": "và của là có không được trong một cho những các với này người đã để tôi bạn khi đến từ sẽ cũng"
    " như về",
    "la": "et in est non ad ut cum quod sed qui quae ex de per sunt esse si nec atque enim ipsum sit",
    "ru": "и в не на что с я он она они мы вы как это по но к из у за от о для так же все его её ее был"
    " была было быть бы то только или если когда уже есть нет меня мне этот который чтобы очень при а до",
    "uk": "і й та в у не на що з із я він вона вони ми ви як це по але до за від про для так же все його її"
    " був була було бути б то тільки або якщо коли вже є ні мене мені цей який щоб дуже при а чи",
    "bg": "и в не на че с аз той тя те ние вие как това по но към от за да се е са ще си като беше или ако"
    " когато вече има няма този който много при а до във със",
    "ar": "في من على أن إلى عن مع هذا هذه التي الذي لا ما كان هو هي أو إن لم قد كل بعد ذلك",
    "fa": "و در به از که این را با است برای آن یک می ها های هم تا بر شد بود من ما شما نیست",
    "hi": "है हैं के में की को से और का पर यह नहीं एक कि था थी थे लिए भी ने तो हो मैं आप वह",
    "mr": "आहे आहेत आणि या हे ही तो ती ते नाही एक की होते होता मध्ये साठी मी तुम्ही पण व",
}

COMMON_WORDS = {base: frozenset(words.split()) for base, words in _LISTS.items()}
