camelot_test(job count_job_test.cpp folder_test.cpp job_test.cpp problem_job_test.cpp)
