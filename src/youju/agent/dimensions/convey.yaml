name: 通
title: 沟通
title_en: Convey
trigram: 兑
description: 沟通、表达，用对方听得进的话把意思说清。
description_en: Says it in words that the listener can take in.
category: base
parents: []
generates: [照]
restrains: [析]
metaprompts: [请用对方容易明白的话来说 / Put it in words that the listener will follow, '请写得诚恳、委婉而清楚 / Be sincere, tactful and clear']
conflicts: []
weight: 1.0
examples: [写一封信, 改写得通俗些, 回复读者, write a polite reply, explain it simply]
cues: [封信, 回信, 回复, 邮件, 通知, 公告, 致谢, 感谢, 道歉, 说服, 润色, 改写, 通俗, 听懂, 沟通,
  letter, email, reply, announce, thank, apolog, persuad, rephras, reword, plain, polite,
  消息, 开口, 翻译成, 大白话, 回个, 怎么跟, 怎么说, 解释给, 转达, 劝说, 发言, 措辞, 调解,
  message, how do i tell, translate this, mediat, explain, wording, tone, negotiat, speech, respond]
evaluation:
- task: 委婉地提醒读者还书
  expects: [还]
- task: Politely remind a reader to return a book
  expects: [return]
