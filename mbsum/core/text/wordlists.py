"""Closed classes of words. None is about any topic."""

_ENGLISH = """
a about above across after again against ago all almost along already also although always am
among an and another any anyone anything are aren't around as at be because been before being
between both but by can can't cannot cant could couldn't did didn't didnt do does doesn't doesnt
doing don't dont during each either else even ever every for from get gets getting got had hadn't
has hasn't have haven't having he he'd he'll he's her here here's hers herself him himself his how
however i i'd i'll i'm i've if im in into is isn't it it's its itself ive just let let's like many
me might more most much must my myself neither no nor not now of off oh ok on once only onto or
other others our ours out over own per quite rather really said same say says shall she she's
should shouldn't since so some something still such than that that's thats the their theirs them
themselves then there there's these they they'll they're they've this those though through thus to
too under until up upon us very was wasn't we we'd we'll we're we've were weren't what what's when
where whether which while who who's whom whose why will with within without won't would wouldn't
yes yet you you'd you'll you're you've your yours yourself
"""
# Spanish, Portuguese, French, Italian, German and Dutch, less the words that mean something in
# English ("die", "war", "son").
_OTHER_LANGUAGES = """
al como de del desde el ella en entre es esta este está fue hay la las le lo los más muy nos para
pero por que qué se sin sobre su sus tras un una uno ya ao aos da das em foi mais mas na nas não os
pela pelo são sem ser um uma au aux avec ce ces cette c'est dans des du elle est et il ils je les
mais ne nous pas qui sont sur une vous alla anche che dei della delle di gli ha nel non più si sono
aber auch auf aus bei dem der ein eine für ich ist mit nach nicht sich sie sind und von wie wir zu
aan dat een het ik niet ook te voor zijn
"""
_LATIN = {
    "es": """a ahora al algo ante antes aquí así aunque aún bien cada como con contra cual cuando
        cómo de del desde después donde durante dónde e el ella ellos en entre era es esa ese eso
        esta estaba estamos estar estas este esto estos estoy está están fue fueron ha hace hacia
        han has hasta hay he la las le les lo los me mi mientras mis mucho muy más nada ni no nos
        nosotros nuestra nuestro o otra otro otros para pero por porque pues q que quien qué se
        según ser será si sido sin sobre solo son soy su sus sí también tan te tengo tiene tienen
        toda todas todo todos tras tu tus un una uno unos va vía y ya yo él""",
    "pt": """a agora ainda ao aos após aqui as até com como da das de depois do dos e ela ele eles
        em entre era essa esse esta este estou está estão eu foi foram há isso já mais mas me
        mesmo meu minha muito na nas nem no nos num numa não o onde os ou para pela pelo por
        porque pra pro q quando que quem se sem ser seu sobre sua são só também te tem ter todo
        todos tudo tá um uma vai vc você à às é""",
    "fr": """a ai alors après au aussi aux avec avoir bien c'est ce cela ces cet cette chez comme
        d'un d'une dans de depuis des donc du elle elles en encore entre est et faire fait il ils
        j'ai je la le les leur lui ma mais me mes moi mon même n'est ne nos notre nous on ont ou
        où par pas plus pour qu'il quand que qui sa sans se ses si son sont sous suis sur ta te
        ton tous tout très tu un une vers vos votre vous y à ça été être""",
    "it": """a ad ai al alla alle anche ancora c'è che chi ci come con cosa da dal dalla degli dei
        del della delle di dopo dove e ed era essere fa gli ha hanno ho i il in io la le lo loro
        ma mi mia mio molto ne nei nel nella noi non o ora per perché più poi quando quello questa
        questo se si sia solo sono sta stato su sua sul sulla suo ti tra tutti tutto un una uno
        è""",
    "de": """aber alle als also am an auch auf aus bei beim bin bis da dann das dass dem den denn
        der des die diese dieser doch du durch ein eine einem einen einer er es für gegen gibt
        habe haben hat hier ich ihr im immer in ist ja jetzt kann kein keine mal man mehr mein
        mich mir mit nach nicht noch nun nur oder schon sehr sein sich sie sind so um und uns
        unter vom von vor war was weil wenn wer werden wie wieder wir wird wurde zu zum zur
        über""",
    "nl": """aan al als ben bij daar dan dat de deze die dit door dus een en er geen had heb
        hebben heeft het hier hij hoe ik in is je kan maar me meer met mijn na naar niet nog nu of
        om ons ook op over te tot uit van veel voor was wat we wel werd wordt ze zich zijn zo""",
    "tr": """ama artık bana ben beni bile bir biz bu bunu böyle da daha de değil diye en gibi hem
        her hiç ile ise için kadar ki mi mu mı nasıl ne o olan olarak oldu sen siz sonra var ve
        veya ya yok çok önce şey şu""",
    "id": """ada adalah agar akan aku anda atau bagi bahwa banyak belum bisa dalam dan dari dengan
        di dia hanya harus ini itu jadi jika juga kalau kami kamu karena ke kita lagi lebih masih
        mereka oleh pada para saat saja sama saya sebagai setelah sudah tak tapi telah tidak untuk
        ya yang yg""",
}
_OTHER_SCRIPTS = {
    "ar": """في من على إلى الى عن مع أن ان إن لا ما لم لن قد لقد هل يا و أو او ثم بل لكن كما إذا
        اذا حتى منذ بعد قبل بين عند خلال حول ضد تحت فوق كل بعض غير أي اي هو هي هم أنا انا نحن أنت
        هذا هذه ذلك تلك هنا هناك الذي التي الذين اللي كان كانت يكون ليس تم له لها لهم به بها فيه
        فيها منه منها عليه عليها وفي ومن وعلى ولا وما وهو وهي وقد وأن أنه انه الآن الان عبر
        بسبب""",
    "fa": """از به در با را که این آن است بود شد شده می های ها برای تا هم یک هر اما یا بر نیز خود
        ما شما او کرد کند دارد""",
    "he": "של את על עם זה זו לא כי אם גם כל הוא היא הם אני יש אין מה אבל או רק עוד היה",
    "ru": """а без бы был была были было в во вот все всё вы где да для до его ее если есть еще
        ещё же за и из или их к как когда кто ли мне мы на нас не нет но ну о об он она они от по
        под после при с со так там то только ты у уже что чтобы это этот я""",
    "hi": "का की के को में से पर और है हैं था थी थे ने भी तो ही यह ये वह इस उस एक कि जो हो कर लिए नहीं",
    "zh": """的 了 是 在 和 与 與 也 都 就 还 還 又 我 你 他 她 它 这 這 那 有 不 没 沒
        很 把 被 对 對 从 從 到 为 為 等 个 個 吗 嗎 呢 吧 啊 着 著 过 過 之 及 或 而 但
        已 将 將 会 會 要 能 说 說 我们 我們 你们 他们 他們 这个 這個 那个 一个 一個 什么 什麼
        没有 沒有 已经 已經 因为 因為 所以 但是 如果 可以 就是 还是 不是 这样 自己 现在 現在 正在
        目前 以及 转发 微博""",
    "th": """ที่ และ ของ ใน มี ไม่ ได้ ให้ ไป มา เป็น จะ ว่า ก็ กับ นี้ แล้ว แต่ จาก เลย
        นะ ครับ ค่ะ""",
}
_MICROBLOG = "rt mt via amp http https htt"

ENGLISH_STOP_WORDS = frozenset(_ENGLISH.split())
STOP_WORDS_OF = {
    "en": ENGLISH_STOP_WORDS,
    **{code: frozenset(words.split()) for code, words in (_LATIN | _OTHER_SCRIPTS).items()},
}
"""A Latin-script language's whole list applies only to a stream that is mostly in it."""
STOP_WORDS = ENGLISH_STOP_WORDS | frozenset(
    " ".join([_OTHER_LANGUAGES, _MICROBLOG, *_OTHER_SCRIPTS.values()]).split()
)
"""These apply to every stream."""

DENIAL = (
    r"fake|false|hoax|debunk|untrue|myth|rumou?r|denied|correction|unconfirmed|unverified|satire"
    r"|parody|^#(no|not\w*|lies?|wrong|joke)$"
)
"""Matches a hashtag that turns a claim into its denial, a doubt or a joke."""
