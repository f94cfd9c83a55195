fix_attempts: 2
review_rejections: 2
workers: 3
evaluation_minutes: 5
