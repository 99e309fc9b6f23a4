name: 开
title: 创生
title_en: Create
trigram: 乾
description: 开辟、创造，从无到有地提出想法、方案或文字。
description_en: Makes new ideas, plans or text from nothing.
category: base
parents: []
generates: [照]
restrains: [止]
metaprompts: ['请先放开设想，再挑出最好的 / Imagine freely, then pick the best', 请给出几个思路不同的方案 / Offer several plans that differ in
    kind, 请直接写出一份可用的初稿 / Write a usable first draft]
conflicts: []
weight: 1.0
examples: [想几个点子, 起个名字, 写一首诗, 起草一份方案, brainstorm ideas, draft something new]
cues: [创意, 创作, 构思, 点子, 设想, 想象, 发明, 取名, 起名, 命名, 名字, 口号, 标语, 故事, 小说, 首诗, 对联, 头脑风暴,
  ideas, an idea, brainstorm, invent, imagin, creat, poem, story, slogan, come up with, compose,
  编一, 编个, 写一首, 新点子, 设计, 灵感,
  design, dream up, make up, lyric, original]
evaluation:
- task: 给一个读书会起三个名字
  expects: [读, 书]
- task: Suggest a name for a library newsletter
  expects: [library, news]
