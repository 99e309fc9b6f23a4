name: 藏
title: 承载
title_en: Hold
trigram: 坤
description: 收纳、积累，把已有的材料归拢并保存。
description_en: Gathers, orders and keeps what is already known.
category: base
parents: []
generates: [析]
restrains: [转]
metaprompts: ['请把材料归拢成条理清楚的摘要，不添不漏 / Gather the material into an orderly summary, adding and losing nothing', 请按时间先后整理
    / Put it in order of time]
conflicts: []
weight: 1.0
examples: [整理资料, 归纳要点, 查找出处, 写一份摘要, summarise the sources, look up what the library says]
cues: [查找, 查一, 找找, 检索, 出处, 出自, 记载, 汇总, 整理, 归纳, 总结, 摘要, 概要, 收集, 搜集, 简介,
  find, look up, search, source, summar, digest, gather, collect, overview, brief,
  资料, 文献, 是谁, 哪年, 介绍, 罗列, 概括, 梳理,
  who was, who is, tell me about, recap, compile, list all, history of]
evaluation:
- task: 用一句话概括：馆舍周一闭馆，周二至周日开放
  expects: [周一]
- task: 'Summarise: the room closes on Monday and opens on all other days'
  expects: [Monday]
