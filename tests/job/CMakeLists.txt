camelot_test(job folder_test.cpp job_test.cpp problem_job_test.cpp)
