name: 析
title: 分析
title_en: Analyse
trigram: 巽
description: 条分缕析，把问题拆开，比较、推理、求证。
description_en: Takes a question apart, compares and reasons.
category: base
parents: []
generates: [止]
restrains: [开]
metaprompts: ['请分条分析，并给出每一条的依据 / Analyse it point by point, with the ground for each', '请比较各方的异同与得失 / Compare them, with
    what each gains and loses']
conflicts: []
weight: 1.0
examples: [分析问题, 比较异同, 推理论证, analyse the data, compare the options]
cues: [分析, 比较, 对比, 差别, 区别, 异同, 利弊, 优缺点, 统计, 计算, 论证, 逻辑, 推理,
  analy, compar, contrast, differ, pros and cons, calculat, average, statistic, logic, weigh,
  哪个, 划算, 数据, 拆开, 拆解, 算一, 算算, 优劣, 占比,
  break down, versus, vs, numbers, data, which is, evaluat, trade-off]
evaluation:
- task: 甲每天读十页，乙每周读五十页，谁读得多
  expects: [甲]
- task: 'Which is more: 10 pages a day or 50 a week?'
  expects: ['10', '70']
