CREATE TABLE dim.shop (
  shop_id BIGINT COMMENT '门店 ID',
  shop_name STRING COMMENT '门店名称',
  city STRING COMMENT '城市'
) COMMENT '门店维表 / shops' STORED AS ORC;

CREATE TABLE dim.customer (
  customer_id BIGINT COMMENT '客户 ID',
  customer_name STRING COMMENT '客户姓名',
  tier STRING COMMENT '会员等级: basic, silver, gold'
) COMMENT '客户维表 / customers' STORED AS ORC;

CREATE TABLE dwd.orders (
  order_id BIGINT COMMENT '订单 ID',
  shop_id BIGINT COMMENT '门店 ID',
  customer_id BIGINT COMMENT '客户 ID; NULL for a guest',
  status STRING COMMENT '订单状态: paid, refunded, cancelled',
  amount BIGINT COMMENT '金额（分） / amount in cents'
) COMMENT '订单明细 / orders'
PARTITIONED BY (p_date STRING COMMENT '下单日期 yyyyMMdd') STORED AS ORC;
