"""The words that follow a count, as regular expressions."""

# Units of time, money, length, weight and the like.
UNIT = (
    "(?:小时|分钟|秒钟?|天|周(?![长岁])|周岁|星期|个月|年(?!级)|岁|倍|元|角(?![形板尺架洲])|块钱|毛钱?(?![衣巾线笔])"
    "|[平立]方(?:千米|分米|厘米|米)?|[千分厘毫]?米|公[里斤顷]|[千毫]?克|吨|斤|毫?升|亩|度|页)"
)
# Words that count things.
CLASSIFIER = (
    "[个只本支枝张条块辆棵颗朵袋箱盒瓶包筐篮桶杯碗盘盆件套双对把根台人名位次份片粒头匹架艘间排行列组队"
    "层段节道题圈册枚束串捆堆趟场局封篇首幅顶副卷盏株户座栋幢门步站笼车船]"
)
MEASURE = f"(?:{UNIT}|{CLASSIFIER})"
