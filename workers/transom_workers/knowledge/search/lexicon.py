"""Words that carry no subject. They are in lower case and have no accents, as `words` leaves them."""


def _listed(text: str) -> frozenset[str]:
    return frozenset(text.split())


FUNCTION_WORDS = _listed("""
    a about am an and any are as at be been being both but by ca can could did do does doing for from had has have
    having he her here hers him his how i if in into is it its just me my of on or our ours shall she should so
    some such than that the their theirs them then there these they this those to too us very was we were what
    when where which while who whom whose why will with wo would you your yours
""")
"""English only. In other languages BM25's own weighting has to do."""

SMALL_TALK = _listed("""
    hi hello hey heya hiya howdy yo sup greetings morning bye goodbye goodnight cya see later take welcome
    thanks thank thx ty cheers appreciate appreciated much lot lots many again please pls sorry
    ok okay k yes yeah yep yup no nope nah not sure right alright fine good great nice cool awesome perfect excellent
    amazing wonderful lovely brilliant well really got gotcha understood noted agreed sounds looks makes
    helps helped helpful worked done never nevermind np up going things hope happy glad
    lol lmao ha heh wow oh ah aw hm um oops yay u r im whats hows thats youre
    hallo moin servus guten gute danke dank vielen schon bitte tschuss ja nein gut super alles
    klar wie geht gehts es dir ihnen
    bonjour bonsoir salut coucou merci beaucoup oui non accord d ca va comment allez vous au revoir bonne nuit bien tres
    hola buenos buenas dias tardes noches gracias muchas adios hasta luego si vale como estas esta que tal muy
    ola oi bom boa dia tarde noite obrigado obrigada tchau tudo bem sim nao
    ciao buongiorno buonasera grazie mille prego come stai bene hoi bedankt hej tack czesc dzieki merhaba tesekkurler
    привет здравствуите добрыи доброе день утро вечер спасибо большое пока да нет хорошо ладно ок как дела дякую привіт
    مرحبا شكرا اهلا السلام عليكم שלום תודה नमस्ते धन्यवाद शुक्रिया xin chao cam ban
""")
"""A message made of nothing but these is not searched for. In any other message they count as usual."""

TRAILING_SMALL_TALK = _listed("""
    afternoon evening night day today tonight weekend tomorrow soon now back care talk meet sense mind worries problem
    job work works help one idea everyone all folks guys team mate buddy friend man dude bot morgen tag abend nacht
""")
"""Small talk in "good job" and "see you tomorrow", but a subject in "who is on the team?"."""

UNSPACED_SMALL_TALK = _listed("""
    你好 您好 嗨 早上好 早安 下午好 晚上好 晚安 谢谢 謝謝 多谢 感谢 非常 再见 再見 拜拜 好的 是的 没问题 明白 知道了
    收到 不客气 辛苦 怎么样 最近 好 嗯 哦 哈 吗 嗎 啊 呀 吧 呢 了 你 您
    こんにちは こんばんは おはよう おやすみ なさい ありがとう ございます ございました どうも さようなら はい いいえ 了解
    お元気ですか お疲れ様 です よろしく お願いします
    안녕하세요 안녕 감사합니다 고맙습니다 고마워요 고마워 네 สวัสดี ขอบคุณ ครับ ค่ะ
""")
"""The same for scripts that do not set words apart, where these are looked for inside a run of characters."""
