select count(*) as total from chosen
