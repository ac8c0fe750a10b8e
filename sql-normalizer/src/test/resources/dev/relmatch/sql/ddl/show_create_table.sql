CREATE TABLE `author` (
  `id` int(10) unsigned NOT NULL AUTO_INCREMENT,
  `Name` varchar(40) NOT NULL COMMENT 'it''s; here',
  `email` text DEFAULT NULL,
  `temper` enum('calm','cross') DEFAULT 'calm',
  `born` date DEFAULT NULL CHECK (`born` > '1800-01-01'),
  PRIMARY KEY (`id`),
  UNIQUE KEY `Name` (`Name`),
  UNIQUE KEY `author_email` (`email`(20)),
  KEY `born` (`born`)
) ENGINE=InnoDB AUTO_INCREMENT=2 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
CREATE TABLE `book` (
  `id` bigint(20) NOT NULL,
  `author_id` int(10) unsigned DEFAULT NULL,
  `code` char(4) CHARACTER SET utf8mb4 COLLATE utf8mb4_bin DEFAULT NULL,
  `pages` int(11) NOT NULL,
  `price` decimal(6,2) DEFAULT NULL,
  `sheets` int(11) GENERATED ALWAYS AS (`pages` DIV 2) STORED,
  `added` timestamp NULL DEFAULT current_timestamp() ON UPDATE current_timestamp(),
  PRIMARY KEY (`id`),
  KEY `author_id` (`author_id`),
  FULLTEXT KEY `code` (`code`),
  CONSTRAINT `book_ibfk_1` FOREIGN KEY (`author_id`) REFERENCES `author` (`id`) ON DELETE CASCADE
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
CREATE TABLE `loan` (
  `book_id` bigint(20) NOT NULL,
  `day` date NOT NULL,
  PRIMARY KEY (`book_id`,`day`)
) ENGINE=InnoDB DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_general_ci
 PARTITION BY RANGE (year(`day`))
(PARTITION `p0` VALUES LESS THAN (2021) ENGINE = InnoDB,
 PARTITION `p1` VALUES LESS THAN MAXVALUE ENGINE = InnoDB)
