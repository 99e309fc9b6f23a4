name: 明达
title: 深度沟通
title_en: Understand and convey
description: 先看清对方的处境，再把话说到。
description_en: Understands the listener first, and then speaks.
category: derived
parents: [照, 通]
generates: [起]
restrains: []
metaprompts: ['请先点明对方真正关心什么，再作回应 / Say what they really care about, and then answer it']
conflicts: []
weight: 0.8
examples: [化解误会, 回应投诉, resolve a misunderstanding]
evaluation:
- task: 读者抱怨阅览室太吵，请回应
  expects: [安静, 噪]
- task: A reader is angry about a fine. Find the cause and reply
  expects: [sorry, apolog, understand]
