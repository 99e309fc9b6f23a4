name: 起
title: 行动
title_en: Act
trigram: 震
description: 发起、推进，把想法变成可以照做的步骤。
description_en: Turns an intention into steps that can be taken.
category: base
parents: []
generates: [转]
restrains: [藏]
metaprompts: [请列出可以马上着手的步骤 / List steps that can be taken at once, '请说明先做什么、谁来做、何时完成 / Say what comes first, who does
    it and by when']
conflicts: []
weight: 1.0
examples: [列出步骤, 制定行动计划, 安排日程, make an action plan, list the next steps]
cues: [计划, 步骤, 日程, 进度, 安排, 着手, 启动, 推进, 推动, 执行, 落实, 待办, 清单,
  schedule, timetable, steps, to-do, checklist, start, launch, kick off, roadmap, action,
  规划, 第一步, 怎么开始, 如何开始, 排期, 时间表, 路线, 行动, 分几步, 筹备,
  plan, step by step, get going, organis, organiz, prepare]
evaluation:
- task: 列出搬迁书库的前三步
  expects: [清点, 打包, 盘点]
- task: List the first steps in digitising a book
  expects: [scan]
